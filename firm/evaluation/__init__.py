"""From a panel and some rules to a verdict. Start reading at ``walkforward.compare``."""
