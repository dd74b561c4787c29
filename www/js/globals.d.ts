/** Go's runtime support, which the build puts in front of both scripts. */
declare class Go {
  env: Record<string, string>;
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

/** What a Go program calls; see wasm/bridge. */
declare var stagelightHost: object;

/** The page API. */
declare var stagelight: object;

/** Filled in by the build. */
declare const BUILD: {
  /** The text of the worker's script. */
  worker: string;
  /** The URL of each asset that is not inside the page. */
  assets: Record<string, string>;
  samples: { file: string; title: string; hint: string }[];
};

/** Only Chromium has these. */
interface DataTransferItem {
  getAsFileSystemHandle?(): Promise<FileSystemHandle | null>;
}

interface FileSystemHandle {
  requestPermission(): Promise<PermissionState>;
}

declare var showOpenFilePicker: ((options: { multiple: boolean }) => Promise<FileSystemFileHandle[]>) | undefined;
