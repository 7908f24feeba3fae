import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Questions } from "../../kernel/protocol.js";
import type { Runner } from "../../model/runner.js";
import type { Workspace } from "../../model/workspace.js";
import { t } from "../../words/index.js";
import { Icon, IconButton } from "../Icon.js";
import { bracketed } from "../pictures/positions.js";
import { choose, download } from "./disk.js";
import "./inspector.css";

const UNITS = ["B", "KB", "MB", "GB", "TB"];

function sizeOf(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), UNITS.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${UNITS[power]}`;
}

/** The kernel's latest answer, asked again whenever it may have changed. */
function useAnswer<Question extends "tensors" | "files">(runner: Runner, question: Question) {
  const [answer, setAnswer] = useState<ReturnType<Questions[Question]>>();
  useEffect(() => {
    runner.ask(question, ...([] as Parameters<Questions[Question]>)).then(setAnswer);
  }, [runner.version]);
  return answer;
}

function Tensors({ runner }: { runner: Runner }): VNode {
  const live = useAnswer(runner, "tensors");
  if (!live?.named.length) return <p>{t.noTensors}</p>;
  return (
    <>
      <table class="tensors">
        <thead>
          <tr>
            {t.columns.map((column) => (
              <th key={column}>{column}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {live.named.map(({ name, shape, dtype, bytes }, index) => (
            <tr key={index}>
              <td>{name}</td>
              <td>{shape && bracketed(shape)}</td>
              <td>{dtype}</td>
              <td>{sizeOf(bytes)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p>{t.memoryInAll(live.count, sizeOf(live.bytes))}</p>
    </>
  );
}

function Files({ workspace }: { workspace: Workspace }): VNode {
  const { runner } = workspace;
  const save = (path: string) =>
    workspace.attempt(t.couldNotOpen(path), async () => {
      const bytes = await runner.ask("readFile", path);
      if (bytes) download(path.slice(path.lastIndexOf("/") + 1), bytes);
    });
  const remove = (path: string) =>
    workspace.attempt(t.couldNotOpen(path), () => runner.removeFile(path));
  return (
    <>
      <ul class="files">
        {useAnswer(runner, "files")?.map(({ path, size }) => (
          <li key={path}>
            <span>{path}</span>
            <small>{sizeOf(size)}</small>
            <IconButton icon="download" label={t.downloadFile(path)} onClick={() => save(path)} />
            <IconButton icon="delete" label={t.removeFile(path)} onClick={() => remove(path)} />
          </li>
        ))}
      </ul>
      <button type="button" class="outlined" onClick={() => choose((f) => workspace.addFile(f))}>
        <Icon name="add" />
        {t.addFiles}
      </button>
      <p>{t.filesExplained}</p>
    </>
  );
}

export function Inspector(props: { workspace: Workspace; onClose(): void }): VNode {
  return (
    <aside aria-label={t.inspector}>
      <div class="titled">
        <h2>{t.tensors}</h2>
        <IconButton icon="close" label={t.close} onClick={props.onClose} />
      </div>
      <Tensors runner={props.workspace.runner} />
      <h2>{t.files}</h2>
      <Files workspace={props.workspace} />
    </aside>
  );
}
