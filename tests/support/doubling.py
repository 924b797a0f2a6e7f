"""The `sgtmajor` command, with every message published twice."""

from kombu import Producer

from sgtmajor.cli import main

publish_once = Producer.publish


def publish_twice(*arguments, **options):
    publish_once(*arguments, **options)
    return publish_once(*arguments, **options)


if __name__ == "__main__":
    Producer.publish = publish_twice
    main()
