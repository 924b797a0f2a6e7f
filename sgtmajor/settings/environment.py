"""The environment, and the folder that holds what the service keeps on disk."""

from pathlib import Path

import environ

env = environ.Env()


def _default_data_dir() -> Path:
    checkout = Path(__file__).resolve().parents[2]
    if (checkout / "manage.py").exists():
        return checkout / "data"
    return Path(env.str("XDG_DATA_HOME", "") or Path.home() / ".local" / "share") / "sgtmajor"


DATA_DIR = Path(env.str("SGTMAJOR_DATA_DIR", "") or _default_data_dir()).expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
