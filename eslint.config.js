import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  { ignores: ["build/", "build-*/", "**/dist/"] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  // The type checker knows the globals of each platform, and reports a name that is none of them.
  { rules: { "no-undef": "off" } },
];
