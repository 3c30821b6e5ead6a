import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["dist", "target"]),
  js.configs.recommended,
  typescript.configs.strict,
  { rules: { "@typescript-eslint/explicit-module-boundary-types": "error" } },
);
