"""From stored rows to a finished file: a random sample, the guarantee that it gives, and the export."""
