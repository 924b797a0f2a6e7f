from rest_framework import serializers

from games.accounts.models import HANDLE_LENGTH, NAME_LENGTH, Player, Token
from games.web.rest.serializers import Document


def password_field(*, required: bool = True) -> serializers.CharField:
    return serializers.CharField(max_length=200, trim_whitespace=False, write_only=True, required=required)


class PlayerSerializer(serializers.ModelSerializer[Player]):
    class Meta:
        model = Player
        fields = read_only_fields = ("id", "handle", "name", "kind")


class MeSerializer(PlayerSerializer):
    is_admin = serializers.BooleanField(read_only=True)

    class Meta:
        model = Player
        fields = read_only_fields = ("id", "handle", "name", "kind", "is_admin")


class NameSerializer(Document):
    name = serializers.CharField(max_length=NAME_LENGTH)


class SignUpSerializer(Document):
    handle = serializers.CharField(max_length=HANDLE_LENGTH)
    password = password_field()
    name = serializers.CharField(max_length=NAME_LENGTH, required=False, allow_blank=True)
    email = serializers.EmailField(
        max_length=254, required=False, allow_blank=True, help_text="For a forgotten password."
    )


class EmailChangeSerializer(Document):
    email = serializers.EmailField(
        max_length=254, allow_blank=True, default="", help_text="Empty removes it."
    )
    password = password_field(required=False)


class NewAccountSerializer(Document):
    player = PlayerSerializer()
    token = serializers.CharField(help_text="Shown this once.")


class PasswordChangeSerializer(Document):
    password = password_field(required=False)
    new_password = password_field()


class TokenSerializer(serializers.ModelSerializer[Token]):
    read_only = serializers.BooleanField(read_only=True)  # type: ignore[assignment]

    class Meta:
        model = Token
        fields = read_only_fields = ("id", "name", "prefix", "created_at", "last_used_at", "read_only")


class TokenOrderSerializer(Document):
    name = serializers.CharField(max_length=NAME_LENGTH, default="API")
    read_only = serializers.BooleanField(
        default=False, help_text="It reads events and standings, and nothing else."
    )  # type: ignore[assignment]
    handle = serializers.CharField(
        max_length=HANDLE_LENGTH, required=False, help_text="With `password`, in place of a token."
    )
    password = password_field(required=False)


class NewTokenSerializer(Document):
    id = serializers.IntegerField()
    name = serializers.CharField()
    token = serializers.CharField(help_text="Shown this once.")
