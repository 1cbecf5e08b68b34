using System;
using System.Collections.Concurrent;
using System.Net;
using System.Net.Sockets;
using System.Threading;

namespace Tickbox.Tests
{
    /// <summary>Stands between clients and a server, to cut their connections or hold up what they send.</summary>
    internal sealed class Proxy : IDisposable
    {
        private readonly Socket listener = NewSocket();
        private readonly ConcurrentQueue<Socket> sockets = new ConcurrentQueue<Socket>();
        private volatile bool holding;

        public Proxy(Server server)
        {
            Server = server;
            listener.Bind(new IPEndPoint(IPAddress.Loopback, 0));
            listener.Listen(16);
            Address = listener.LocalEndPoint.ToString();
            Start(() =>
            {
                while (true)
                {
                    Socket near = listener.Accept();
                    Socket far = NewSocket();
                    near.NoDelay = far.NoDelay = true;
                    far.Connect(IPAddress.Loopback, server.Port);
                    sockets.Enqueue(near);
                    sockets.Enqueue(far);
                    Start(() => Copy(near, far, canHold: true));
                    Start(() => Copy(far, near, canHold: false));
                }
            });
        }

        public Server Server { get; }

        public string Address { get; }

        /// <summary>Until <see cref="Release"/>, the server hears nothing. Clients still hear it.</summary>
        public void Hold() => holding = true;

        public void Release() => holding = false;

        public void Cut()
        {
            for (Socket socket; sockets.TryDequeue(out socket);) socket.Close();
        }

        public void Dispose()
        {
            listener.Close();
            Cut();
            Release();
        }

        private static Socket NewSocket() =>
            new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);

        private static void Start(Action work) => new Thread(() =>
        {
            try
            {
                work();
            }
            catch (Exception error) when (error is SocketException || error is ObjectDisposedException)
            {
                // It has been cut.
            }
        })
        { IsBackground = true }.Start();

        private void Copy(Socket from, Socket to, bool canHold)
        {
            var bytes = new byte[1 << 16];
            for (int size; (size = from.Receive(bytes)) > 0;)
            {
                while (canHold && holding) Thread.Sleep(2);
                to.Send(bytes, size, SocketFlags.None);
            }
            to.Shutdown(SocketShutdown.Send);
        }
    }
}
