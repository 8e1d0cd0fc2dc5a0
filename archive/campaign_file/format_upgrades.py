"""One upgrade function for each campaign file format, which turns it into the next."""

from archive.campaign_file import file_format
from archive.campaign_file.file_format import Document
from archive.campaign_file.validation import ArchiveValidationError
from campaigns.declarations.discovery import collect_declarations
from campaigns.persistence.upgrading.stored_campaign import StoredCampaign, Upgrade


def upgrade_document(document: Document) -> None:
    """Bring `document` to the current format, in place."""
    for version in range(document["version"], file_format.VERSION):
        try:
            upgrade_format(document, version)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise ArchiveValidationError(
                "rows", f"they do not fit format {version}: upgrading them gave {error!r}."
            ) from None


def upgrade_format(document: Document, version: int) -> None:
    """Run each app's `upgrades.FORMAT_UPGRADES[version]`: the functions that its migrations also run."""
    stored = StoredCampaign(document["rows"], document["ledger"], document["campaign"]["revision"])
    for upgrade in _get_app_upgrades(version):
        upgrade(stored)
    document["campaign"]["revision"], document["version"] = stored.revision, version + 1


def _get_app_upgrades(version: int) -> list[Upgrade]:
    """Return the upgrades from format `version`, lowest app first, which is the order of migrations."""
    declarations = collect_declarations("upgrades", "FORMAT_UPGRADES")
    return [upgrade for upgrades in declarations for upgrade in upgrades.get(version, ())]
