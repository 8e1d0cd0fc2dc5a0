"""The three-way merge of an imported Foundry actor into an existing row."""
