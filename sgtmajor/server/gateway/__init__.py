"""This package stands between the sockets and Django.

It does all waiting on the event loop, where waiting is free. A request gets a thread only once its whole body
has arrived. It gives the thread up before its reply is sent, and while it sleeps in a long poll.
"""
