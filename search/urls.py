"""The URL route of a campaign's search page."""

from django.urls import path

from search import views

app_name = "search"

urlpatterns = [path("c/<slug:slug>/search/", views.search_campaign, name="search")]
