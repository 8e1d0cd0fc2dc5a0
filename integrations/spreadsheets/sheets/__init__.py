"""One `Sheet` subclass for each kind of data that a spreadsheet can hold."""
