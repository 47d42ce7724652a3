--- The connection to nir-analyzer, and the shapes of its answers (see docs/protocol.md).
local M = {}

M.NAME = 'nir_analyzer'

local PREFIX = 'nir-analyzer/'
local CONTENT_MODIFIED = vim.lsp.protocol.ErrorCodes.ContentModified
local CHECK_TIMEOUT_MS = 5000

---@alias nir.HintAmount 'off'|'peak'|'changes'|'all'

---@class nir.Settings
---@field target? string A name that `:Nir target` completes. The log decides without it.
---@field wave? 32|64 The log decides without it.
---@field files? table<string, nir.Choice> What `:Nir target` and `:Nir wave` have picked, by URI.
---@field hints? nir.HintAmount The lines that get a pressure hint.
---@field lens? boolean Whether each shader gets a code lens with its figures.
---@field sourceDirs? string[] Further folders with the GLSL or HLSL that logs name.

---@class nir.Compiled
---@field shader { range: lsp.Range, stage: string }
---@field target string
---@field wave integer
---@field summary string
---@field code 'ours'|'driver'
---@field figures { gprs?: integer, divergentComponents?: integer } Only R600 has the first, and only `none` the second.

---@class nir.Instruction
---@field text string
---@field label? string
---@field lines integer[] The NIR lines behind it, from 0.
---@field trace? string Only the driver's instructions have this and the next two.
---@field liveVgprs? integer
---@field liveSgprs? integer

---@class nir.MachineCode: nir.Compiled
---@field instructions nir.Instruction[]
---@field unsupported { line?: integer, reason: string }[]

---@class nir.LinePressure
---@field line integer
---@field vgprs integer
---@field sgprs integer

---@class nir.Peak: nir.LinePressure
---@field live { name: string, range: lsp.Range, vgprs: integer, sgprs: integer, length: integer }[]

---@class nir.SourcePeak
---@field summary string
---@field warnings string[]
---@field shares { name: string, vgprs: integer, sgprs: integer, location?: lsp.Location, text?: string }[]

---@class nir.Pressure: nir.Compiled
---@field sourcePeak? nir.SourcePeak
---@field lines nir.LinePressure[]
---@field peak? nir.Peak
---@field occupancy? { explanation: string }
---@field nextWave? { waves: integer, vgprsToFree: integer }

---@param buffer? integer
---@return vim.lsp.Client?
function M.client(buffer)
  return vim.iter(vim.lsp.get_clients({ name = M.NAME, bufnr = buffer })):find(function(client)
    return not client:is_stopped()
  end)
end

--- Neovim 0.12 decodes `null` as `vim.NIL`, where 0.11 has `nil`.
---@generic T
---@param value T
---@return T?
function M.without_nulls(value)
  if type(value) == 'table' then
    for key, member in pairs(value) do
      value[key] = M.without_nulls(member)
    end
  end
  if value ~= vim.NIL then
    return value
  end
end

--- Asks about the shader around a line. An answer that an edit has overtaken is dropped.
---@param buffer integer
---@param method string
---@param line integer From 0.
---@param on_answer fun(result: any, problem: string?) Gets one of the two.
---@param more? table Further parameters.
---@param on_overtaken? fun()
---@return fun()? cancel
function M.ask(buffer, method, line, on_answer, more, on_overtaken)
  local client = M.client(buffer)
  if not client then
    return on_answer(nil, 'nir-analyzer is not attached to this buffer; see :checkhealth nir-analyzer')
  end
  local tick = vim.b[buffer].changedtick
  local params = {
    textDocument = vim.lsp.util.make_text_document_params(buffer),
    position = { line = line, character = 0 },
  }
  params = vim.tbl_extend('force', params, more or {})
  local _, id = client:request(PREFIX .. method, params, function(err, result)
    local current = vim.api.nvim_buf_is_loaded(buffer) and vim.b[buffer].changedtick == tick
    if not current or (err and err.code == CONTENT_MODIFIED) then
      return on_overtaken and on_overtaken()
    end
    result = M.without_nulls(result)
    on_answer(result, err and err.message or (not result and 'There is no shader here' or nil))
  end, buffer)
  return id and function()
    if client.requests[id] then
      client:cancel_request(id)
    end
  end
end

--- Asks and waits, so that the next command sees what comes of it.
---@param method string
---@param params table?
---@param timeout_ms integer?
---@return any result
---@return lsp.ResponseError? problem
function M.wait_for(method, params, timeout_ms)
  local client = M.client()
  local answer = client and client:request_sync(PREFIX .. method, params, timeout_ms or CHECK_TIMEOUT_MS)
  if not answer then
    return nil, { code = 0, message = 'nir-analyzer does not answer; see :checkhealth nir-analyzer' }
  end
  return M.without_nulls(answer.result), answer.err
end

--- Changes settings in running servers and in those that start later.
---@param change fun(settings: nir.Settings)
function M.configure(change)
  local all = vim.deepcopy(vim.lsp.config[M.NAME].settings or {})
  all['nir-analyzer'] = all['nir-analyzer'] or vim.empty_dict()
  change(all['nir-analyzer'])
  vim.lsp.config[M.NAME] = vim.tbl_extend('force', vim.lsp.config[M.NAME], { settings = all })
  for _, client in ipairs(vim.lsp.get_clients({ name = M.NAME })) do
    client.settings = all
    client:notify('workspace/didChangeConfiguration', { settings = all })
  end
  vim.api.nvim_exec_autocmds('User', { pattern = 'NirSettingsChanged', modeline = false })
end

return M
