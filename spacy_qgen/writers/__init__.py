"""Writers turn tasks into items. Each owns its prompts, its parsing and its masking."""
