--- Tables that are kept across restarts, each in a file of its own.
local M = {}

---@param name string
---@return string
local function path(name)
  return vim.fs.joinpath(vim.fn.stdpath('state') --[[@as string]], ('nir-analyzer-%s.json'):format(name))
end

--- Read each time, since another Neovim may have written it.
---@param name string
---@return table<string, any>
function M.read(name)
  local is_read, stored = pcall(function()
    return vim.json.decode(table.concat(vim.fn.readfile(path(name))))
  end)
  return is_read and type(stored) == 'table' and next(stored) and stored or vim.empty_dict()
end

---@param name string
---@param key string
---@param value any
function M.write(name, key, value)
  local all, draft = M.read(name), ('%s.%d'):format(path(name), vim.fn.getpid())
  all[key] = value
  vim.fn.mkdir(vim.fs.dirname(draft), 'p')
  vim.fn.writefile({ vim.json.encode(all) }, draft)
  assert(vim.uv.fs_rename(draft, path(name)))
end

return M
