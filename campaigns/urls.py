"""URL routes for the campaign list, dashboards, members, ledger, settings and shared page."""

from django.urls import include, path

from campaigns.views import dashboards, ledger, memberships, settings

app_name = "campaigns"

campaign_patterns = [
    path("", dashboards.show_home, name="home"),
    path("table/", dashboards.show_board, name="table"),
    path("stream/", dashboards.authorize_member_stream, name="stream"),
    path("people/", memberships.list_members, name="people"),
    path("people/<uuid:pk>/", memberships.edit_member, name="member"),
    path("people/leave/", memberships.leave_campaign, name="leave"),
    path("invites/new/", memberships.create_invite, name="invite"),
    path("invites/<uuid:pk>/revoke/", memberships.revoke_invite, name="revoke_invite"),
    path("share/renew/", memberships.set_shared_link, {"on": True}, name="share"),
    path("share/stop/", memberships.set_shared_link, {"on": False}, name="unshare"),
    path("ledger/", ledger.list_entries, name="ledger"),
    path("ledger/<int:number>/undo/", ledger.undo_entry, name="undo"),
    path("ledger/<int:number>/redo/", ledger.redo_entry, name="redo"),
    path("ledger/<int:number>/rewind/", ledger.rewind_to_entry, name="rewind"),
    path("changes/", ledger.list_own_entries, name="own_changes"),
    path("changes/dismiss/", ledger.dismiss_undo_notices, name="dismiss_undo_notices"),
    path("settings/", settings.edit_settings, name="settings"),
    path("settings/calendar/", settings.edit_calendar, name="calendar"),
    path("settings/calendar/<slug:key>/", settings.apply_calendar_preset, name="calendar_preset"),
    path("settings/rules/<slug:key>/", settings.edit_house_rules, name="house_rules"),
]

urlpatterns = [
    path("s/<slug:token>/", dashboards.show_shared_page, name="shared"),
    path("s/<slug:token>/stream/", dashboards.authorize_shared_stream, name="shared_stream"),
    path("", dashboards.list_campaigns, name="list"),
    path("join/<slug:token>/", memberships.accept_invite, name="join"),
    path("c/<slug:slug>/", include(campaign_patterns)),
    path("", include("campaigns.web.manifest.urls")),
]
