// The hermes-grid plugin. `hermes-grid install openclaw` copies it; edits here are overwritten.
// It reports who is speaking, and leaves every decision to the hermes-grid command.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";

const TIMEOUT_MS = 12000; // OpenClaw skips a hook that takes 15 seconds
const MOST_SESSIONS = 1000;
const link = JSON.parse(readFileSync(new URL("./grid.json", import.meta.url), "utf8"));

// OpenClaw may load this file more than once, and tells each hook only a part of who is speaking.
const sessions = (globalThis[Symbol.for("hermes-grid.sessions")] ??= new Map());

function note(key, facts) {
  const known = { ...sessions.get(key), ...facts };
  sessions.delete(key);
  sessions.set(key, known);
  if (sessions.size > MOST_SESSIONS) sessions.delete(sessions.keys().next().value);
}

// Never rejects: no fault of ours may fail the turn.
function ask(event) {
  const [program, ...words] = link.command;
  const options = { timeout: TIMEOUT_MS, windowsHide: true, maxBuffer: 16e6 };
  return new Promise((resolve) => {
    const child = execFile(program, [...words, "hook", "openclaw", "--home", link.home], options, (error, output) => {
      try {
        if (error) throw error;
        resolve(JSON.parse(output));
      } catch (cause) {
        resolve({ fault: `hermes-grid did not answer (${cause.message}). Run \`hermes-grid install openclaw\`.` });
      }
    });
    child.stdin.on("error", () => {}).end(JSON.stringify(event));
  });
}

function textOf(content) {
  return Array.isArray(content) ? content.map((part) => part.text ?? "").join("\n") : String(content ?? "");
}

export default {
  id: "hermes-grid",
  register(api) {
    function speaker(key, channel, sender) {
      const { isGroup, trigger, isRelayed } = sessions.get(key) ?? {};
      const owners = (api.runtime?.config?.current?.() ?? api.config)?.commands?.ownerAllowFrom;
      return { key, channel, sender, owners, trigger, is_group: isGroup, is_relayed: isRelayed };
    }

    api.on("before_dispatch", (event, ctx) => {
      // A session that a group has had a part in stays shared.
      note(ctx.sessionKey, { isGroup: sessions.get(ctx.sessionKey)?.isGroup || event.isGroup });
    });

    api.on("before_prompt_build", async (event, ctx) => {
      const origin = ctx.inputProvenance?.kind ?? "external_user";
      note(ctx.sessionKey, { trigger: ctx.trigger, isRelayed: origin !== "external_user" });
      const answer = await ask({
        event: "turn",
        ...speaker(ctx.sessionKey, ctx.channel ?? ctx.messageProvider, ctx.senderId),
        workspace: ctx.workspaceDir,
        message: event.currentUserMessage ?? event.prompt,
        previous: textOf(event.messages?.findLast((message) => message.role === "user")?.content),
      });
      if (answer.fault) api.logger.warn(answer.fault);
      return { appendSystemContext: answer.opening || undefined, prependContext: answer.context || undefined };
    });

    for (const schema of link.tools) {
      const tool = (ctx) => ({
        ...schema,
        async execute(_id, args) {
          const who = speaker(ctx.sessionKey, ctx.messageChannel, ctx.requesterSenderId);
          const answer = await ask({ event: "tool", ...who, workspace: ctx.workspaceDir, name: schema.name, args });
          return { content: [{ type: "text", text: JSON.stringify(answer.result ?? { error: answer.fault }) }] };
        },
      });
      api.registerTool(tool, { name: schema.name });
    }
  },
};
