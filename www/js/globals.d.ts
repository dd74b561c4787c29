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

/** On the frames of stagelight-view. */
interface Element {
  compileShared?(url: string): Promise<WebAssembly.Module>;
}

/** Filled in by the build, for the service worker. */
declare const SITE: { release: string; pages: string[]; assets: string[] };

/** What the service worker uses of its globals, whose own library cannot be loaded beside that of the DOM. */
interface ServiceWorkerScope {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(
    type: "install" | "activate" | "fetch",
    listener: (event: {
      request: Request;
      waitUntil(work: Promise<unknown>): void;
      respondWith(response: Promise<Response>): void;
    }) => void,
  ): void;
}
