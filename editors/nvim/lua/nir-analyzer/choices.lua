--- The target and the wave size that were picked for each file, kept across restarts.
local store = require('nir-analyzer.store')

local M = {}

---@class nir.Choice
---@field target? string
---@field wave? integer

--- The URI of a buffer without a file goes to the next such buffer, so its choice is not stored.
---@type table<string, nir.Choice>
local unsaved = {}

---@return table<string, nir.Choice> By URI.
function M.all()
  return vim.tbl_extend('force', store.read('targets'), unsaved)
end

---@param buffer integer
---@param change fun(choice: nir.Choice)
---@return table<string, nir.Choice>
function M.update(buffer, change)
  local uri = vim.uri_from_bufnr(buffer)
  local choice = M.all()[uri] or {}
  change(choice)
  if vim.startswith(uri, 'untitled:') then
    unsaved[uri] = next(choice) and choice or nil
  else
    store.write('targets', uri, next(choice) and choice or nil)
  end
  return M.all()
end

return M
