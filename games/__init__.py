"""The card game itself: rules, accounts, and matches played online or on paper."""
