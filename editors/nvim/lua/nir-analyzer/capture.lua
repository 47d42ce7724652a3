--- Has the installed driver compile the shader in a buffer, now and whenever it is written.
local server = require('nir-analyzer.server')
local sources = require('nir-analyzer.sources')

local M = {}

local START_TIMEOUT_MS = 10000

--- The capture that is under way, by buffer.
---@type table<integer, vim.SystemObj>
local running = {}

---@param buffer integer
---@return string
local function log_path(buffer)
  local file = vim.api.nvim_buf_get_name(buffer)
  local cache = vim.fn.stdpath('cache') --[[@as string]]
  return vim.fs.joinpath(cache, 'nir-analyzer', vim.fn.sha256(file):sub(1, 12), vim.fs.basename(file) .. '.log')
end

--- A shader goes through glslang and the driver, neither of which is made for hostile input.
---@param buffer integer
---@return boolean
local function is_trusted(buffer)
  local folder = vim.fs.root(buffer, '.git') or vim.fs.dirname(vim.api.nvim_buf_get_name(buffer))
  if vim.secure.read(folder) then
    return true
  end
  vim.notify('Shaders are captured only in a trusted folder, and this is none: ' .. folder, vim.log.levels.WARN)
  return false
end

---@param buffer integer
---@return integer
local function new_group(buffer)
  return vim.api.nvim_create_augroup('nir-analyzer.capture.' .. buffer, {})
end

---@param buffer integer
---@param folder string Where the capture ran.
local function show(buffer, folder)
  if not require('nir-analyzer.lifecycle').start() then
    return
  end
  vim.wait(START_TIMEOUT_MS, function()
    sources.attach(buffer)
    return sources.client(buffer) ~= nil
  end, 20)
  local client = sources.client(buffer)
  if not client then
    return vim.notify('nir-analyzer does not start; see :checkhealth nir-analyzer', vim.log.levels.ERROR)
  end
  local params = {
    textDocument = vim.lsp.util.make_text_document_params(buffer),
    log = vim.uri_from_fname(log_path(buffer)),
    folder = vim.uri_from_fname(folder),
  }
  client:request('nir-analyzer/captured', params, function(err)
    if err and err.code ~= vim.lsp.protocol.ErrorCodes.ContentModified then
      new_group(buffer)
      vim.notify(err.message .. ' `:Nir log` opens the log.', vim.log.levels.WARN)
    end
  end, buffer)
end

---@param buffer integer
---@param flags string[]
---@param folder string
local function capture(buffer, flags, folder)
  local config = vim.lsp.config[server.NAME]
  local target = vim.tbl_get(config, 'settings', 'nir-analyzer', 'target') or 'auto'
  local has_target = vim.iter(flags):any(function(flag)
    return vim.startswith(flag, '--target')
  end)
  local command = { config.cmd[1], 'capture' }
  vim.list_extend(command, (has_target or target == 'auto') and {} or { '--target', target })
  vim.list_extend(command, flags)
  vim.list_extend(command, { '-o', log_path(buffer), vim.api.nvim_buf_get_name(buffer) })
  vim.fn.mkdir(vim.fs.dirname(log_path(buffer)), 'p')

  if running[buffer] then
    running[buffer]:kill('sigterm')
  end
  local is_started, process
  local on_exit = vim.schedule_wrap(function(result)
    if running[buffer] ~= process then
      return
    end
    running[buffer] = nil
    if result.code ~= 0 or result.signal ~= 0 then
      vim.notify('The capture failed: ' .. vim.trim(result.stderr), vim.log.levels.WARN)
    elseif vim.api.nvim_buf_is_loaded(buffer) then
      show(buffer, folder)
    end
  end)
  is_started, process = pcall(vim.system, command, { text = true, cwd = folder }, on_exit)
  running[buffer] = is_started and process or nil
  if not is_started then
    vim.notify(command[1] .. ' does not run; see :checkhealth nir-analyzer', vim.log.levels.ERROR)
  end
end

---@param flags string[] For `nir-analyzer capture`.
function M.start(flags)
  local buffer = vim.api.nvim_get_current_buf()
  if not sources.is_source(buffer) or vim.api.nvim_buf_get_name(buffer) == '' then
    return vim.notify(':Nir capture is for a GLSL file', vim.log.levels.ERROR)
  elseif not is_trusted(buffer) then
    return
  end
  local group, folder = new_group(buffer), vim.fn.getcwd()
  vim.cmd.update()
  vim.api.nvim_create_autocmd('BufWritePost', {
    group = group,
    buffer = buffer,
    callback = function()
      -- `:saveas` can move the buffer to another folder.
      if is_trusted(buffer) then
        capture(buffer, flags, folder)
      end
    end,
  })
  capture(buffer, flags, folder)
end

function M.open_log()
  local path = log_path(vim.api.nvim_get_current_buf())
  if not vim.uv.fs_stat(path) then
    return vim.notify('This file has not been captured; see :help :Nir-capture', vim.log.levels.WARN)
  end
  vim.cmd.split({ vim.fn.fnameescape(path) })
  vim.bo.autoread = true
end

return M
