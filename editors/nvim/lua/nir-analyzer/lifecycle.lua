--- Starting the server, and saying so once when it fails.
local server = require('nir-analyzer.server')

local M = {}

local START_SECONDS = 15
local SIGKILL, SIGTERM = 9, 15

local namespace = vim.api.nvim_create_namespace('nir-analyzer.server')

--- Why the server is not running, once it has failed.
---@type string?
local problem

--- The clients that have answered, or that we have stopped.
---@type table<integer, 'running'|'stopped'>
local states = {}

--- The process group of each launch. Neovim would end a wrapper script, and not what that has started.
---@type table<vim.lsp.ClientConfig, integer>
local groups = {}
--- By client.
---@type table<integer, vim.lsp.ClientConfig>
local launches = {}

---@param launch vim.lsp.ClientConfig?
local function kill_group(launch)
  if launch and groups[launch] then
    vim.uv.kill(-groups[launch], SIGKILL)
    groups[launch] = nil
  end
end

--- Neovim does not tell a server's process, but Linux lists a program's children from the oldest on.
---@return integer?
local function newest_child()
  local file = io.open('/proc/thread-self/children')
  if file then
    local children = file:read('*a')
    file:close()
    return tonumber(children:match('(%d+)%s*$'))
  end
end

---@return vim.lsp.Client[]
local function clients()
  return vim.tbl_filter(function(client)
    return not client:is_stopped()
  end, vim.lsp.get_clients({ name = server.NAME, _uninitialized = true }))
end

---@return integer[]
local function nir_buffers()
  return vim.tbl_filter(function(buffer)
    return vim.api.nvim_buf_is_loaded(buffer) and vim.bo[buffer].filetype == 'nir'
  end, vim.api.nvim_list_bufs())
end

---@return string? name Unless the user starts it with a function.
local function program()
  local command = vim.lsp.config[server.NAME].cmd
  return type(command) == 'table' and command[1] or nil
end

--- A file that nothing checks must not look clean.
---@param what string It follows the program's name.
local function fail(what)
  local message = ('The server %s %s. `cmd` in setup() chooses the program, and :Nir restart tries again.'):format(
    program() or server.NAME,
    what
  )
  if message ~= problem then
    problem = message
    vim.notify(message, vim.log.levels.ERROR)
  end
  local warning = { lnum = 0, col = 0, severity = vim.diagnostic.severity.WARN, message = 'Not checked. ' .. message }
  for _, buffer in ipairs(nir_buffers()) do
    vim.diagnostic.set(namespace, buffer, { vim.deepcopy(warning) })
  end
end

---@param client vim.lsp.Client
local function stop(client)
  states[client.id] = 'stopped'
  client:stop(true)
  kill_group(client.config)
end

--- Neovim only logs this.
---@return boolean
function M.check_program()
  local is_missing = program() and vim.fn.executable(program()) == 0
  if is_missing then
    fail('is not installed')
  end
  return not is_missing
end

--- Runs right after the process has started, and before Neovim lists its client.
---@param config vim.lsp.ClientConfig
function M.on_launch(config)
  groups[config] = type(config.cmd) == 'table' and newest_child() or nil
  vim.schedule(function()
    local client = vim.iter(vim.lsp.get_clients({ name = server.NAME, _uninitialized = true })):find(function(it)
      return it.config == config
    end)
    if not client then
      groups[config] = nil
      return
    end
    launches[client.id] = config
    vim.defer_fn(function()
      if not states[client.id] then
        stop(client)
        fail(('did not answer within %d seconds'):format(START_SECONDS))
      end
    end, START_SECONDS * 1000)
  end)
end

vim.api.nvim_create_autocmd('VimLeave', {
  group = vim.api.nvim_create_augroup('nir-analyzer.lifecycle', {}),
  callback = function()
    vim.tbl_map(kill_group, vim.tbl_keys(groups))
  end,
})

---@param client vim.lsp.Client
function M.on_init(client)
  states[client.id], problem = 'running', nil
  vim.diagnostic.reset(namespace)
end

---@param status integer
---@param signal integer
---@param id integer
function M.on_exit(status, signal, id)
  local is_orderly = states[id] == 'running' and status == 0 and (signal == 0 or signal == SIGTERM)
  if states[id] ~= 'stopped' and not is_orderly and vim.v.exiting == vim.NIL then
    fail(signal == 0 and 'exited with status ' .. status or 'was ended by signal ' .. signal)
  end
  states[id] = 'stopped'
  kill_group(launches[id])
end

--- Waits for a server that is starting, so that a command right after `:edit` finds it.
function M.settle()
  vim.wait(START_SECONDS * 1000, function()
    return server.client() ~= nil or #clients() == 0
  end, 10)
end

--- Starts the server for work that has no NIR buffer.
---@return vim.lsp.Client?
function M.start()
  if M.check_program() then
    vim.lsp.start(vim.deepcopy(vim.lsp.config[server.NAME]), { attach = false })
    M.settle()
  end
  return server.client()
end

function M.restart()
  problem = nil
  vim.tbl_map(stop, clients())
  for _, buffer in ipairs(M.check_program() and nir_buffers() or {}) do
    vim.lsp.start(vim.deepcopy(vim.lsp.config[server.NAME]), { bufnr = buffer })
  end
end

return M
