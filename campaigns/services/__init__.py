"""Operations that change a campaign's members, settings and roll overrides."""
