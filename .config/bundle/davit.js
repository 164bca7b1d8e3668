#!/usr/bin/env node
import "../../apps/cli/src/main.ts";
