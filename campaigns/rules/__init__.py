"""Calendar, dice, house rule and text logic that needs no database."""
