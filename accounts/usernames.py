"""Case-insensitive lookup of users by username."""

from accounts.models import User


def find_user(username: str) -> User | None:
    """Match `username` in any letter case, preferring an exact match."""
    username = User.normalize_username(username)
    if user := User.objects.filter(username=username).first():
        return user
    # `iexact` folds only ASCII on SQLite, and on Postgres under the C locale.
    for pk, stored_username in User.objects.order_by("pk").values_list("pk", "username"):
        if stored_username.casefold() == username.casefold():
            return User.objects.get(pk=pk)
    return None
