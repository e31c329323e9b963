name: hermes-grid
version: "0.1.0"
description: Loads domain notes by keyword, and keeps MEMORY.md from filling up.
requires_hermes: ">=0.19.0"
provides_tools: [grid_search, grid_remember, grid_forget, grid_checkpoint, grid_domain_add, grid_progress, grid_tidy]
provides_hooks: [pre_tool_call, post_tool_call, pre_llm_call, post_llm_call, pre_gateway_dispatch, subagent_start, transform_llm_output]
provides_middleware: [llm_request, tool_execution]
