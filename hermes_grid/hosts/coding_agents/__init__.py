"""The front end for Claude Code, Codex and Gemini CLI, whose hooks are alike."""
