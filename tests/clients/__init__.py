"""Real Claude Code, Codex, Gemini CLI and OpenClaw, each with a scripted model on loopback."""
