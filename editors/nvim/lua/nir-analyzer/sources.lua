--- Hints and hovers in GLSL and HLSL buffers.
---
--- Neovim hands an attached server everything that it offers, such as formatting. So these buffers get a client of
--- their own, which offers hovers alone and passes its messages on to the running server.
local server = require('nir-analyzer.server')

local M = {}

M.NAME = 'nir_analyzer_sources'

local FILETYPES = { 'glsl', 'hlsl', 'shaderslang' }
--- Those that Neovim does not know as shaders.
local EXTENSIONS = { 'mesh', 'task', 'hlsl', 'hlsli' }

local namespace = vim.api.nvim_create_namespace('nir-analyzer.sources')

---@param buffer integer
---@return boolean
function M.is_source(buffer)
  local extension = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buffer), ':e')
  local filetype = vim.bo[buffer].filetype
  return vim.bo[buffer].buftype == ''
    and filetype ~= 'nir'
    and (vim.list_contains(FILETYPES, filetype) or vim.list_contains(EXTENSIONS, extension))
end

---@param real vim.lsp.Client
---@return fun(dispatchers: vim.lsp.rpc.Dispatchers): vim.lsp.rpc.PublicClient
local function relay(real)
  local own_answers = {
    initialize = {
      capabilities = {
        positionEncoding = real.offset_encoding,
        textDocumentSync = real.server_capabilities.textDocumentSync,
        hoverProvider = true,
      },
    },
    shutdown = vim.NIL,
  }
  return function(dispatchers)
    local is_closed = false
    local function close()
      if not is_closed then
        is_closed = true
        dispatchers.on_exit(0, 0)
      end
    end
    return {
      request = function(method, params, on_answer, on_reply)
        if own_answers[method] == nil then
          return real.rpc.request(method, params, on_answer, on_reply)
        end
        on_answer(nil, own_answers[method])
        return true
      end,
      notify = function(method, params)
        if method == 'exit' then
          close()
        elseif vim.startswith(method, 'textDocument/') or method == '$/cancelRequest' then
          return real.rpc.notify(method, params)
        end
        return true
      end,
      is_closing = function()
        return is_closed
      end,
      terminate = close,
    }
  end
end

---@param buffer integer
---@return vim.lsp.Client?
function M.client(buffer)
  return vim.lsp.get_clients({ name = M.NAME, bufnr = buffer })[1]
end

--- These are not Neovim's inlay hints, which stay on a line's number during an edit, and are turned on for all of a
--- buffer's servers at once.
---@param buffer integer
local function show_hints(buffer)
  local client, tick = M.client(buffer), vim.b[buffer].changedtick
  if not client or not require('nir-analyzer').options().inlay_hints then
    return vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  end
  local all = { start = { line = 0, character = 0 }, ['end'] = { line = vim.api.nvim_buf_line_count(buffer), character = 0 } }
  local params = { textDocument = vim.lsp.util.make_text_document_params(buffer), range = all }
  ---@param hints lsp.InlayHint[]?
  client:request('textDocument/inlayHint', params, function(err, hints)
    if err or not vim.api.nvim_buf_is_loaded(buffer) or vim.b[buffer].changedtick ~= tick then
      return
    end
    vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
    for _, hint in ipairs(server.without_nulls(hints) or {}) do
      local group = vim.endswith(hint.label --[[@as string]], '◀ peak') and 'NirPressurePeak' or 'NirPressure'
      local mark = { virt_text = { { hint.label, group } }, invalidate = true, hl_mode = 'combine' }
      vim.api.nvim_buf_set_extmark(buffer, namespace, hint.position.line, 0, mark)
    end
  end, buffer)
end

---@return integer[]
local function buffers()
  return vim.tbl_filter(function(buffer)
    return vim.api.nvim_buf_is_loaded(buffer) and M.is_source(buffer)
  end, vim.api.nvim_list_bufs())
end

function M.refresh()
  vim.tbl_map(show_hints, buffers())
end

--- Does nothing until the server runs, so that a shader alone starts none.
---@param buffer integer
function M.attach(buffer)
  local real = server.client()
  if not (real and M.is_source(buffer)) then
    return
  end
  local config = { name = M.NAME, cmd = relay(real), on_attach = vim.schedule_wrap(M.refresh) }
  vim.lsp.start(config, {
    bufnr = buffer,
    reuse_client = function(client)
      return client.name == M.NAME and not client:is_stopped()
    end,
  })
  vim.api.nvim_create_autocmd({ 'TextChanged', 'TextChangedI', 'TextChangedP' }, {
    group = vim.api.nvim_create_augroup('nir-analyzer.sources.' .. buffer, {}),
    buffer = buffer,
    callback = function()
      show_hints(buffer)
    end,
  })
end

function M.attach_all()
  vim.tbl_map(M.attach, buffers())
end

function M.detach_all()
  for _, client in ipairs(vim.lsp.get_clients({ name = M.NAME })) do
    client:stop(true)
  end
  for _, buffer in ipairs(buffers()) do
    vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  end
end

return M
