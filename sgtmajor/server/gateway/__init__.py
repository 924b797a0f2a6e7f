"""What stands between the sockets and Django. It does all waiting on the event loop, where waiting is free.

A request gets a thread only once its body is whole, and gives it up before its reply is sent and while it
sleeps in a long poll.
"""
