import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Questions } from "../../kernel/protocol.js";
import { fetchFile } from "../../model/classroom.js";
import type { FolderFile } from "../../model/folder.js";
import { addFiles } from "../../model/intake.js";
import type { Runner } from "../../model/runner.js";
import { t } from "../../words/index.js";
import { Icon, IconButton } from "../Icon.js";
import { bracketed } from "../pictures/positions.js";
import { choose, download } from "./disk.js";
import type { Shown } from "./shown.js";
import "./inspector.css";

const MAX_LISTED = 500;
const UNITS = ["B", "KB", "MB", "GB", "TB"];

function sizeOf(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), UNITS.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${UNITS[power]}`;
}

function Tensors({ runner }: { runner: Runner }): VNode {
  const [live, setLive] = useState<ReturnType<Questions["tensors"]>>();
  useEffect(() => void runner.ask("tensors").then(setLive), [runner.version]);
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

type Named = [path: string, file: FolderFile];

function FileList({ workspace, current: { folder }, files }: Shown & { files: Named[] }): VNode {
  // Files at the top come first, so that a large data set does not push them off the list.
  const depth = (path: string) => path.split("/").length;
  const sorted = files.toSorted(([a], [b]) => depth(a) - depth(b) || (a < b ? -1 : 1));
  const save = (path: string, { blob, hosted }: FolderFile) =>
    workspace.notices.attempt(
      (cause) => t.couldNotFetch(path, cause),
      async () => {
        const contents = blob ?? (hosted && (await fetchFile(hosted.url)));
        if (contents) download(path.slice(path.lastIndexOf("/") + 1), contents);
      },
    );
  return (
    <>
      <ul class="files">
        {sorted.slice(0, MAX_LISTED).map(([path, file]) => (
          <li key={path}>
            <span>{path}</span>
            <small>{sizeOf((file.blob ?? file.hosted)?.size ?? 0)}</small>
            <IconButton
              icon="download"
              label={t.downloadFile(path)}
              onClick={() => save(path, file)}
            />
            <IconButton
              icon="delete"
              label={t.removeFile(path)}
              disabled={!folder.own.has(path)}
              onClick={({ detail }) => detail < 2 && folder.change([{ path }])}
            />
          </li>
        ))}
      </ul>
      {files.length > MAX_LISTED && <p>{t.andMore(files.length - MAX_LISTED)}</p>}
    </>
  );
}

function Files(shown: Shown): VNode {
  const { workspace, current } = shown;
  const [isOpen, setOpen] = useState(false);
  const files = [...current.folder.files].filter(([path]) => !path.endsWith("/"));
  const { near = [], far = [] } = Object.groupBy(files, ([path]) =>
    path.startsWith("../") && !current.folder.own.has(path) ? "far" : "near",
  );
  return (
    <>
      <FileList {...shown} files={near} />
      {far.length > 0 && (
        <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
          <summary>{t.restOfCourse}</summary>
          {isOpen && <FileList {...shown} files={far} />}
        </details>
      )}
      <button
        type="button"
        class="outlined"
        onClick={() => choose((chosen) => addFiles(workspace, chosen))}
      >
        <Icon name="add" />
        {t.addFiles}
      </button>
      <p>{t.filesExplained}</p>
    </>
  );
}

export function Inspector({ onClose, ...shown }: Shown & { onClose(): void }): VNode {
  return (
    <aside aria-label={t.inspector}>
      <div class="titled">
        <h2>{t.tensors}</h2>
        <IconButton icon="close" label={t.close} onClick={onClose} />
      </div>
      <Tensors runner={shown.workspace.runner} />
      <h2>{t.files}</h2>
      <Files {...shown} />
    </aside>
  );
}
