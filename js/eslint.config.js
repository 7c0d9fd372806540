import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist", "site"] },
  js.configs.recommended,
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/only-throw-error": [
        "error",
        { allow: ["MissingBlocks", "Unknown"], allowRethrowing: true },
      ],
    },
  },
  {
    files: ["**/*.js"],
    extends: [typescript.configs.recommended],
    // The tests hand some functions to the browser.
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
);
