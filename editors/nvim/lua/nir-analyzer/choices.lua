--- The target and the wave size that were picked for each file, kept across restarts.
local M = {}

---@class nir.Choice
---@field target? string
---@field wave? integer

local PATH = vim.fs.joinpath(vim.fn.stdpath('state') --[[@as string]], 'nir-analyzer-targets.json')

--- Read each time, since another Neovim may have written it.
---@return table<string, nir.Choice> By URI.
function M.all()
  local is_read, stored = pcall(function()
    return vim.json.decode(table.concat(vim.fn.readfile(PATH)))
  end)
  return is_read and type(stored) == 'table' and next(stored) and stored or vim.empty_dict()
end

---@param buffer integer
---@param change fun(choice: nir.Choice)
---@return table<string, nir.Choice>
function M.update(buffer, change)
  local all, uri = M.all(), vim.uri_from_bufnr(buffer)
  local choice = all[uri] or {}
  change(choice)
  all[uri] = next(choice) and choice or nil
  vim.fn.mkdir(vim.fs.dirname(PATH), 'p')
  local draft = ('%s.%d'):format(PATH, vim.fn.getpid())
  vim.fn.writefile({ vim.json.encode(all) }, draft)
  assert(vim.uv.fs_rename(draft, PATH))
  return all
end

return M
