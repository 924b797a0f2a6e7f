import os

import django
from django.core.handlers.wsgi import WSGIHandler

from sgtmajor.server import static

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sgtmajor.settings")
django.setup(set_prefix=False)
static.collect()

application = WSGIHandler()
