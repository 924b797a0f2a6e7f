"""These routes list the presets and options, and show the rules that result from choosing among them."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.learning.queries import list_options, list_presets
from games.play.api.documents import cards
from games.play.api.fields import RulesField
from games.web.rest.serializers import Document


class ResolvedRulesSerializer(Document):
    rules = RulesField()
    rules_text = cards(source="rules.describe", read_only=True, help_text="The rules in plain English.")


class PresetSerializer(ResolvedRulesSerializer):
    name = serializers.CharField()
    description = serializers.CharField()


class OptionSerializer(Document):
    name = serializers.CharField()
    description = serializers.CharField()
    schema = serializers.DictField(help_text="JSON Schema for its values.")
    values = serializers.DictField(child=serializers.CharField(), help_text="What each named value means.")


class RuleBookSerializer(Document):
    presets = PresetSerializer(many=True)
    options = OptionSerializer(many=True)


class RulesView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(responses=RuleBookSerializer)
    def get(self, request: Request) -> Response:
        """List every preset and option, with a plain description of each."""
        return Response(RuleBookSerializer({"presets": list_presets(), "options": list_options()}).data)


class ResolveRulesView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(request=ResolvedRulesSerializer, responses=ResolvedRulesSerializer)
    def post(self, request: Request) -> Response:
        """Check a preset with overrides, and see it in full and in plain English. Nothing is stored."""
        return Response(ResolvedRulesSerializer(ResolvedRulesSerializer.read(request.data)).data)
