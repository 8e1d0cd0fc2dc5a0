"""Converts communities to API schemas, omitting what the viewer may not see."""

from campaigns.persistence.game import Game
from communities.api import schemas
from communities.models import Community
from communities.rules import modifications
from communities.rules.stats import Total
from communities.services.stats import compute_stat_block


def serialize_community(game: Game, row: Community) -> schemas.Community:
    return schemas.Community(
        id=row.pk,
        name=row.name,
        standing=row.standing,
        secret=row.secret,
        population=row.population,
        fate=row.fate,
        government=row.government,
        overview=row.overview,
        stats=None if row.is_base else _serialize_stat_block(game, row),
    )


def _serialize_stat_block(game: Game, row: Community) -> schemas.StatBlock:
    def serialize_total(stat_total: Total) -> schemas.Total:
        lines = stat_total.lines if game.is_gm else stat_total.public_lines
        return schemas.Total(
            value=stat_total.value,
            lines=[schemas.Line(label=line.label, amount=line.amount) for line in lines],
        )

    block = compute_stat_block(game, row)
    return schemas.StatBlock(
        rank=serialize_total(block.rank),
        health=serialize_total(block.health),
        infrastructure=serialize_total(block.infrastructure),
        damage=serialize_total(block.damage),
        armor=serialize_total(block.armor),
        health_left=block.health_left,
        infrastructure_left=block.infrastructure_left,
        target_number=block.target_number,
        modifications=modifications.format_modifications(block, include_secrets=game.is_gm),
    )
