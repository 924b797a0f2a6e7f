from typing import Any

from rest_framework import serializers

from games.notifications.models import Destination, Topic
from games.web.outbound.addresses import URL_LENGTH
from games.web.rest.serializers import Document, Query


class NotificationQuery(Query):
    unread = serializers.BooleanField(default=False, help_text="Leave out those that you have read.")


class NotificationActionSerializer(Document):
    label = serializers.CharField()  # type: ignore[assignment]
    path = serializers.CharField()


class NotificationSerializer(Document):
    id = serializers.UUIDField()
    topic = serializers.ChoiceField(Topic.choices)
    title = serializers.CharField()
    text = serializers.CharField()
    path = serializers.CharField(help_text="The page on this site that it is about.")
    actions = NotificationActionSerializer(many=True, help_text="Pages that answer it, such as yes and no.")
    created_at = serializers.DateTimeField()
    read_at = serializers.DateTimeField(allow_null=True)


class NotificationsReadSerializer(Document):
    ids = serializers.ListField(
        child=serializers.UUIDField(), max_length=500, required=False, help_text="Leave it out for all."
    )


class NotificationOptionsSerializer(Document):
    topics = serializers.DictField(child=serializers.CharField(), help_text="Each topic, and what it is.")
    sends_email = serializers.BooleanField()
    push_key = serializers.CharField(help_text="The `applicationServerKey` of a push subscription.")


class AddressLinkSerializer(Document):
    secret = serializers.CharField(max_length=64)
    subscribed = serializers.BooleanField()


class DestinationSerializer(Document):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(Destination.Kind.choices)
    status = serializers.ChoiceField(Destination.Status.choices)
    address = serializers.CharField(source="shown_address", help_text="Of a URL, only its host.")
    name = serializers.CharField(help_text="A browser's name, or the club on whose roster an address is.")
    topics = serializers.DictField(
        source="choices", child=serializers.BooleanField(), help_text="Whether it gets each topic."
    )
    last_error = serializers.CharField(help_text="Why the last message failed. Empty if it did not.")
    created_at = serializers.DateTimeField()


class NewDestinationSerializer(DestinationSerializer):
    signing_secret = serializers.CharField(allow_null=True, help_text="A webhook's, shown this once.")


class DestinationChangeSerializer(Document):
    topics = serializers.DictField(
        child=serializers.BooleanField(), required=False, help_text="Those left out stay as they are."
    )

    def validate_topics(self, topics: dict[str, bool]) -> dict[str, bool]:
        if topics.keys() - Topic.values:
            raise serializers.ValidationError(f"The topics are {', '.join(Topic.values)}.")
        return topics


class PushKeysSerializer(Document):
    p256dh = serializers.CharField(max_length=100)
    auth = serializers.CharField(max_length=64)


class DestinationOrderSerializer(Document):
    kind = serializers.ChoiceField(Destination.Kind.choices)
    address = serializers.CharField(
        max_length=URL_LENGTH,
        help_text="An e-mail address, a webhook's URL or a push subscription's endpoint.",
    )
    keys = PushKeysSerializer(required=False, help_text="A push subscription's.")
    name = serializers.CharField(max_length=100, default="A browser", help_text="For push: which browser.")

    def validate(self, body: dict[str, Any]) -> dict[str, Any]:
        if body["kind"] == Destination.Kind.PUSH and "keys" not in body:
            raise serializers.ValidationError({"keys": "Push needs the subscription's keys."})
        if body["kind"] == Destination.Kind.EMAIL:
            try:
                serializers.EmailField(max_length=254).run_validation(body["address"])
            except serializers.ValidationError as error:
                raise serializers.ValidationError({"address": error.detail}) from error
        return body
