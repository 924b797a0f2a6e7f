"""The standard library of the sandbox. A module exists there only if it was imported during the build."""

import encodings
import pkgutil
from contextlib import suppress
from importlib import import_module

_MODULES = """
    __future__ _strptime abc argparse array ast atexit base64 binascii bisect calendar cmath codecs
    collections collections.abc colorsys configparser contextlib contextvars copy copyreg csv dataclasses
    datetime decimal difflib dis email.message enum errno fnmatch
    fractions functools gc getopt glob graphlib gzip hashlib heapq hmac http.server importlib.abc
    importlib.machinery importlib.metadata importlib.util inspect io itertools json keyword linecache locale
    logging marshal math numbers operator os pathlib pickle platform pprint queue random re reprlib secrets
    shlex shutil signal socket statistics string struct tempfile textwrap threading time timeit tokenize
    tomllib traceback types typing unicodedata urllib.parse urllib.request uuid warnings weakref zipfile zlib
    fileinput importlib.resources importlib.resources._adapters logging.config logging.handlers pkgutil runpy
    tarfile annotationlib _colorize _suggestions _ast_unparse _pylong
"""


def import_all() -> None:
    for name in _MODULES.split():
        import_module(name)
    for codec in sorted(each.name for each in pkgutil.iter_modules(encodings.__path__)):
        with suppress(ImportError):  # Some are only for Windows, or need bz2.
            import_module(f"encodings.{codec}")
