"""URL routes for sign-in, signup, passwords, single-use links and the list of accounts."""

from allauth.account import views as allauth
from django.urls import include, path

from accounts import views
from accounts.access import allow_anonymous, require_login

account_patterns = [
    path("link/<slug:token>/", views.follow_link, name="link"),
    path("all/", views.manage_accounts, name="all"),
    path("all/<int:pk>/reset/", views.manage_accounts, name="reset"),
]

# Only the parts of allauth that need no mail server.
urlpatterns = [
    path("login/", allow_anonymous(allauth.login), name="account_login"),
    path("logout/", allow_anonymous(allauth.logout), name="account_logout"),
    path("signup/", allow_anonymous(allauth.signup), name="account_signup"),
    path("inactive/", allow_anonymous(allauth.account_inactive), name="account_inactive"),
    path("password/", require_login(allauth.password_change), name="account_change_password"),
    path("password/set/", require_login(allauth.password_set), name="account_set_password"),
    path("", include((account_patterns, "accounts"))),
]
