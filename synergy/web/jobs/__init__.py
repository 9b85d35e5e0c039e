"""Reviews, matches and measurements that go on without a tab, and after a restart."""
