"""The two forms of condition. Both offer the methods of `base.Conditions`."""
