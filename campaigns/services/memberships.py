"""Creation of campaigns, and changes to their memberships, invites and share tokens."""

from datetime import timedelta
from itertools import count
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone

from accounts.models import User
from campaigns.models import Campaign, Invite, Membership, Role, World
from campaigns.persistence import ledger
from campaigns.persistence.game import Game
from campaigns.registry import INVITE_ACCEPTED_HOOKS
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_normalization import build_ascii_slug, get_sort_key


@transaction.atomic
def create_empty_campaign(name: str, gm: User, *, slug: str = "", **fields: Any) -> Membership:
    """Create a campaign with a unique slug and no game rows, and return the membership of `gm`."""
    base_slug = slug or build_ascii_slug(name) or "campaign"
    existing_slugs = set(Campaign.objects.filter(slug__startswith=base_slug).values_list("slug", flat=True))
    for attempt in count(1):
        candidate = base_slug if attempt == 1 else f"{base_slug}-{attempt}"
        # The slug `demo` is reserved for the demo, whose links sign their holder in as its GM.
        if candidate in existing_slugs or (candidate == "demo" and not slug):
            continue
        try:
            with transaction.atomic():
                campaign = Campaign.objects.create(name=name, slug=candidate, **fields)
            break
        except IntegrityError:
            if not Campaign.objects.filter(slug=candidate).exists():
                raise
    return campaign.memberships.create(user=gm, role=Role.GM)


@transaction.atomic
def create_campaign(name: str, gm: User, *, rule_sets: list[str] | None = None, **fields: Any) -> Membership:
    """Create a campaign with its `World` row, and return the membership of `gm`."""
    member = create_empty_campaign(name, gm, **fields)
    world = World(campaign=member.campaign, serial=1)
    world.rule_sets = world.rule_sets if rule_sets is None else rule_sets
    World._base_manager.bulk_create([world])
    return member


def list_members(game: Game) -> list[Membership]:
    memberships = game.campaign.memberships.select_related("user")
    return sorted(memberships, key=lambda member: (member.role, get_sort_key(member.user.username)))


def create_invite(game: Game, role: str = Role.PLAYER, days: int = 7, **fields: Any) -> Invite:
    """Create an invite that expires in `days` real days. A co-GM may invite only players."""
    if role != Role.PLAYER:
        require_head_gm(game)
    return game.campaign.invites.create(role=role, expires_at=timezone.now() + timedelta(days=days), **fields)


def accept_invite(invite: Invite, user: User) -> Membership:
    """Add `user` to the invite's campaign with its role and character, and return the membership."""
    with ledger.lock_game(invite.campaign_id) as game:
        if not Invite.objects.filter_unexpired().filter(pk=invite.pk).exists():
            raise RuleViolationError("That invite has just been used or revoked.", code="invite_unavailable")
        member, is_new_member = game.campaign.memberships.get_or_create(
            user=user, defaults={"role": invite.role, "last_read_entry_number": game.campaign.revision}
        )
        # A GM who previews an invite must not consume it.
        if member.is_gm and not is_new_member:
            return member
        member.role = invite.role
        member.save(update_fields=["role"])
        if invite.character_id:
            for hook in INVITE_ACCEPTED_HOOKS:
                if summary := hook(game, invite.character_id, member):
                    ledger.commit_changes(game, summary, actor=user.username)
        if invite.single_use:
            invite.delete()
        ledger.increment_revision(game.campaign)
        return member


def require_head_gm(game: Game) -> None:
    """Raise if the viewer is a member whose role is not GM."""
    if game.member and game.member.role != Role.GM:
        raise RuleViolationError("Only the GM can do that, not a co-GM.", code="head_gm_required")


def set_role(game: Game, member: Membership, role: str) -> None:
    """Change the role of `member`. Setting it to player also revokes the open GM invites."""
    require_head_gm(game)
    if role != Role.GM:
        _require_another_gm(game, member)
    member.role = role
    member.save(update_fields=["role"])
    if role == Role.PLAYER:
        _revoke_gm_invites(game)
    ledger.increment_revision(game.campaign)


def remove_member(game: Game, member: Membership) -> None:
    """Delete the membership `member`. Its characters stay in the game for the GM to reassign."""
    is_self_removal = member == game.member
    if member.is_gm and not is_self_removal:
        require_head_gm(game)
    _require_another_gm(game, member)
    member.delete()
    if not is_self_removal:
        # Otherwise the removed member could rejoin with an invite link that they still have.
        game.campaign.invites.all().delete()
    elif member.is_gm:
        _revoke_gm_invites(game)
    ledger.increment_revision(game.campaign)


def _require_another_gm(game: Game, member: Membership) -> None:
    """Raise unless a member other than `member` has the GM role."""
    if not game.campaign.memberships.filter(role=Role.GM).exclude(pk=member.pk).exists():
        raise RuleViolationError("A campaign needs a GM. Make someone else the GM first.", code="last_gm")


def _revoke_gm_invites(game: Game) -> None:
    """Delete the campaign's invites that grant a role other than player."""
    game.campaign.invites.exclude(role=Role.PLAYER).delete()


def set_share_token(game: Game, token: str | None) -> None:
    """Replace the share token, or disable sharing if `token` is None.

    The old link stops working immediately.
    """
    game.campaign.share_token = token
    game.campaign.save(update_fields=["share_token"])
    ledger.increment_revision(game.campaign)
