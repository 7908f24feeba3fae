import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { MAX_LINE } from "../../kernel/keyboard.js";
import type { Prompt } from "../../kernel/protocol.js";
import { t } from "../../words/index.js";

interface Props {
  prompt: Prompt;
  onEnter(line: string): void;
}

/** Where the reader answers `input()` or `getpass()`. */
export function InputField({ prompt, onEnter }: Props): VNode {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  return (
    <label class="input-field">
      {prompt.text}
      <input
        ref={field}
        {...(prompt.isSecret ? { type: "password" } : { type: "text" })}
        aria-label={prompt.text.trim() || t.input}
        placeholder={t.inputHint}
        autocomplete="off"
        maxLength={MAX_LINE}
        onKeyDown={({ key, isComposing, currentTarget }) =>
          key === "Enter" && !isComposing && onEnter(currentTarget.value)
        }
      />
    </label>
  );
}
