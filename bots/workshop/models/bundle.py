from django.db import models

from bots.sandbox import bundles


class Bundle(models.Model):
    """A bundle is an uploaded file.

    It is stored in the database so that every worker and every backup has it.
    """

    digest = models.CharField(max_length=64, primary_key=True, help_text="The SHA-256 of its content.")
    format = models.CharField(max_length=4, help_text="py, zip or wasm.")
    size = models.PositiveIntegerField()
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.digest[:12]

    def load(self) -> bundles.Bundle:
        return bundles.Bundle(self.format, bytes(self.content))
