"""Pure rules: records, forgetting, extraction, consolidation and ranking. No I/O."""
