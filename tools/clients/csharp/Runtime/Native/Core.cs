using System;
using System.Runtime.InteropServices;

namespace Tickbox
{
    /// <summary>
    /// The native client, which does all the netcode. This tells it the time, and how much of that it
    /// has taken. A span that it returns lasts until the same call is made again.
    /// </summary>
    internal sealed unsafe class Core : IDisposable
    {
        private readonly ClientHandle handle;
        private double toldMs;
        private double busyMs;

        public Core(ReadOnlySpan<byte> options)
        {
            IntPtr client;
            fixed (byte* json = &MemoryMarshal.GetReference(options))
            {
                Api.Check(Api.tickbox_client_new(json, options.Length, out client));
            }
            handle = new ClientHandle(client);
        }

        public bool IsDisposed => handle.IsClosed;

        private ClientHandle Handle => IsDisposed ? throw new ObjectDisposedException(nameof(Client)) : handle;

        public void Dispose() => handle.Dispose();

        public void Opened() => Api.Check(Api.tickbox_client_opened(Handle));

        public void Closed() => Api.Check(Api.tickbox_client_closed(Handle));

        public void Received(byte[] bytes, int start, int size, double arrivedMs)
        {
            toldMs = Math.Max(toldMs, arrivedMs); // its clock must not run backwards
            fixed (byte* first = &bytes[start])
            {
                Api.Check(Api.tickbox_client_received(Handle, first, size, toldMs));
            }
        }

        public Order Update()
        {
            Order order;
            double sinceLastMs = busyMs;
            busyMs = 0;
            EndWork(Api.tickbox_client_update(Handle, BeginWork(), sinceLastMs, out order));
            return order;
        }

        /// <summary>Returns an input's seq.</summary>
        public long Request(ReadOnlySpan<byte> request)
        {
            long seq;
            fixed (byte* json = &MemoryMarshal.GetReference(request))
            {
                EndWork(Api.tickbox_client_request(Handle, json, request.Length, BeginWork(), out seq));
            }
            return seq;
        }

        public ViewRecord View(ViewKind which, out IntPtr bodies, out IntPtr scenery)
        {
            ViewRecord view;
            EndWork(Api.tickbox_client_view(Handle, which, BeginWork(), out view, out bodies, out scenery));
            return view;
        }

        public ReadOnlySpan<byte> TakeOutgoing()
        {
            IntPtr lines;
            int size;
            Api.Check(Api.tickbox_client_outgoing(Handle, out lines, out size));
            return new ReadOnlySpan<byte>((void*)lines, size);
        }

        public ReadOnlySpan<byte> TakeNotices()
        {
            IntPtr lines;
            int size;
            Api.Check(Api.tickbox_client_notices(Handle, out lines, out size));
            return new ReadOnlySpan<byte>((void*)lines, size);
        }

        /// <summary>Parses a part of a view into <paramref name="text"/>, unless that holds it already.</summary>
        public JsonValue Read(ViewKind which, TextPart part, int index, uint version, JsonText text)
        {
            if (text.Version == version) return text.Root;
            IntPtr json;
            int size;
            Api.Check(Api.tickbox_client_text(Handle, which, part, index, out json, out size));
            text.Read(new ReadOnlySpan<byte>((void*)json, size));
            text.Version = version;
            GC.KeepAlive(handle);
            return text.Root;
        }

        private double BeginWork() => toldMs = Clock.NowMs;

        private void EndWork(IntPtr error)
        {
            busyMs += Clock.NowMs - toldMs;
            Api.Check(error);
        }
    }
}
