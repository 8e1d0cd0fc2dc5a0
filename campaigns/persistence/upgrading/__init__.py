"""Tools that rewrite a stored campaign and its ledger, in a migration or an import."""
