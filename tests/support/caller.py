"""Calling the API, whether in process or over HTTP."""


class Caller:
    """Paths are relative to /api/v1/. Each call checks the status (any 2xx by default) and returns JSON."""

    token = None

    def send(self, method, path, body):
        """The status and the parsed body."""
        raise NotImplementedError

    def call(self, method, path, body=None, expect=None):
        status, document = self.send(method, path, body)
        assert status == expect if expect else 200 <= status < 300, f"{method} {path}: {status} {document}"
        return document

    def get(self, path, expect=None):
        return self.call("GET", path, None, expect)

    def post(self, path, body=None, expect=None):
        return self.call("POST", path, body or {}, expect)

    def put(self, path, body=None, expect=None):
        return self.call("PUT", path, body or {}, expect)

    def patch(self, path, body=None, expect=None):
        return self.call("PATCH", path, body or {}, expect)

    def delete(self, path, body=None, expect=None):
        return self.call("DELETE", path, body, expect)

    def list(self, path):
        """Every page's results."""
        page = self.get(path)
        return page["results"] + (self.list(page["next"].partition("/api/v1/")[2]) if page["next"] else [])

    def move(self, observation, choice=None, expect=None):
        """Answer an observation, by default with its first options."""
        if choice is None:
            choice = observation["decision"]["options"][: observation["decision"]["min"]]
        body = {"version": observation["version"], "choice": choice}
        return self.post(f"matches/{observation['match']}/moves/", body, expect)
