"""From results to a `Report`: every sentence, table and figure that the pages will show."""
