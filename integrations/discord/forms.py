"""The form for a campaign's Discord webhook URL, thread and kinds of post."""

from django import forms
from django.http import QueryDict
from django.utils import timezone

from integrations.discord import webhook_url
from integrations.models import Webhook


class WebhookForm(forms.ModelForm[Webhook]):
    # A password field is never sent back to the browser.
    link = forms.CharField(
        label="Webhook address",
        max_length=500,
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text="In Discord: the channel’s settings, Integrations, Webhooks, then Copy Webhook URL.",
    )
    thread = forms.RegexField(
        r"^[0-9]{17,20}\Z",
        label="Thread ID",
        required=False,
        strip=True,
        error_messages={"invalid": "A thread’s ID is a number of 17 to 20 digits."},
        help_text="Only to post in a thread, which a forum channel requires. It ends the thread’s link.",
    )
    field_order = ["link"]
    sections = {"recaps": "What to post"}

    class Meta:
        model = Webhook
        fields = ["thread", "recaps", "events", "reminders"]

    def __init__(self, data: QueryDict | None, instance: Webhook) -> None:
        super().__init__(data, instance=instance, label_suffix="")
        if self.instance.pk:
            self.fields["link"].required = False
            self.fields["link"].help_text = f"Leave it empty to keep {self.instance}."

    def save(self, commit: bool = True) -> Webhook:
        """Save the webhook, with the ID, token and thread parsed from a newly submitted URL."""
        webhook = self.instance
        if submitted_url := self.cleaned_data["link"]:
            webhook.number, webhook.token, thread = webhook_url.parse_webhook_url(submitted_url)
            webhook.thread, webhook.ready_at = thread or webhook.thread, timezone.now()
        return super().save()
